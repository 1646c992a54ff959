import { convertHtml } from '../../dist/reader/html/convert-html.js';

export default (html, url) => convertHtml(html, { url }).content;
