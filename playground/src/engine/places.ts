import type { Span } from "./answers";

export interface Place {
  from: number;
  to: number;
}

/** Turns the module's spans in `text`, which count bytes, into places in the string. */
export function placesIn(text: string): (span: Span) => Place {
  const encoder = new TextEncoder();
  const indexOfByte: number[] = [];
  let index = 0;
  for (const character of text) {
    const bytes = character < "\x80" ? 1 : encoder.encode(character).length;
    for (let byte = 0; byte < bytes; byte++) indexOfByte.push(index);
    index += character.length;
  }
  return ({ start, end }) => ({ from: indexOfByte[start] ?? index, to: indexOfByte[end] ?? index });
}
