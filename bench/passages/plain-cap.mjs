import { readHtml } from '../../dist/reader/read-html.js';

export default ({ html, maxCharacters }) => readHtml(html, { maxCharacters }).content;
