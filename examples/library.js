// Search, then read the best result for the same question.
//   node examples/library.js "how often are spring tides"
import { createWeb } from 'webreach';

const query = process.argv[2] ?? 'how often are spring tides';
const web = createWeb();

const { backend, results } = await web.search({ query, numResults: 3 });
console.log(`${results.length} results from ${backend}`);

if (results.length > 0) {
  const page = await web.fetch({ url: results[0].url, query, maxCharacters: 2000 });
  console.log(`${page.title} (${page.finalUrl})\n\n${page.content}`);
}
