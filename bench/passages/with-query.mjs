import { readHtml } from '../../dist/reader/read-html.js';

export default ({ html, query, maxCharacters }) => readHtml(html, { query, maxCharacters }).content;
