import { tagNamed } from './tags.js';
import type { Node } from './tree.js';

// React streams late parts as `<div hidden id="S:1">` at the end of the page. A script then moves each to its
// `<template id="B:1">` or `<template id="P:1">`.
const SEGMENT_ID = /^(.{0,40})S:([\da-f]+)$/;

/** What follows a `B:` slot up to this comment is its placeholder. The tree marks the place with an empty element. */
export const FALLBACK_END_COMMENT = '/$-->';
export const FALLBACK_END = tagNamed('param');
const MOST_FALLBACK_NODES = 50;

const mayBeSegment = ({ id }: Node): boolean => id !== '' && id.includes('S:');

/** Puts streamed parts where a browser would, and returns the nodes in their new order. */
export function placeStreamedParts(nodes: Node[]): Node[] {
  const parts = new Map<Node, Node>();
  let slots: Map<string, Node> | undefined;
  for (const node of nodes.filter(mayBeSegment)) {
    const match = node.attribute('hidden') !== undefined && SEGMENT_ID.exec(node.id);
    if (!match) continue;
    node.attributes = undefined;
    slots ??= new Map(nodes.filter(({ tag }) => tag.name === 'template').map((slot) => [slot.id, slot]));
    const slot = slots.get(`${match[1]}B:${match[2]}`) ?? slots.get(`${match[1]}P:${match[2]}`);
    if (!slot || slot.end > node.index || parts.has(slot)) continue;
    parts.set(slot, node);
    if (slot.id.includes('B:')) hideFallback(nodes, slot);
  }
  return parts.size === 0 ? nodes : reorder(nodes, parts);
}

function hideFallback(nodes: Node[], slot: Node): void {
  const fallback: Node[] = [];
  for (
    let node = nodes[slot.end];
    node && node.parent === slot.parent && fallback.length < MOST_FALLBACK_NODES;
    node = nodes[node.end]
  ) {
    fallback.push(node);
    if (node.tag !== FALLBACK_END) continue;
    for (const part of fallback) part.hidden = true;
    return;
  }
}

function reorder(nodes: Node[], parts: Map<Node, Node>): Node[] {
  const moved = new Set(parts.values());
  const ordered: Node[] = [];
  const ranges = [{ next: 0, end: nodes.length }];
  for (let range = ranges.at(-1); range; range = ranges.at(-1)) {
    if (range.next >= range.end) {
      ranges.pop();
      continue;
    }
    const node = nodes[range.next] as Node;
    range.next = moved.has(node) ? node.end : node.index + 1;
    if (moved.has(node)) continue;
    ordered.push(node);
    const part = parts.get(node);
    if (!part) continue;
    range.next = node.end;
    part.parent = node.parent;
    ordered.push(part);
    ranges.push({ next: part.index + 1, end: part.end });
  }
  for (const [index, node] of ordered.entries()) {
    node.index = index;
    node.end = index + 1;
  }
  for (const node of ordered.toReversed()) if (node.parent) node.parent.end = Math.max(node.parent.end, node.end);
  return ordered;
}
