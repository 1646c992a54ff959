// The ranker's parts that a question to a whole site uses.
export { LabelList, type Mention, type Mentions } from './labels.js';
export { describeCut, describeMissing, quoted } from './notes.js';
export { type Frequencies, parseQuery, poolFrequencies, type Query, weighTerms } from './query.js';
export { GAP, PASSAGE_SEPARATOR } from './quote.js';
export { type Evidence, scoreOf } from './rank.js';
export { type Excerpt, type Survey, type SurveyRequest, surveyPage } from './survey.js';
export { judgeMatch, MATCHES_CHECKED } from './verdict.js';
