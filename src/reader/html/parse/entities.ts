import { decodeHTML } from 'entities/decode';

// Nearly all of a page's entities are these few, and the full decoder is slow for V8 to compile.
const COMMON = new Map(
  `amp nbsp quot lt gt copy rsquo lsquo ldquo rdquo ndash mdash
  #34 #36 #38 #038 #39 #039 #x27 #160 #8211 #8212 #8216 #8217 #8220 #8221 #8230`
    .split(/\s+/)
    .map((name) => [`&${name};`, decodeHTML(`&${name};`)]),
);
const ENTITY = /&[#\w]+;?/g;

const decodeEntity = (entity: string): string => COMMON.get(entity) ?? decodeHTML(entity);

export const decodeText = (source: string): string =>
  source.includes('&') ? source.replace(ENTITY, decodeEntity) : source;
