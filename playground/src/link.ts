/**
 * The format of a link's fragment: `v1.`, then JSON that is compressed by zlib and written in base64url.
 * Links are stored, so every later version must still read this one.
 */

import { DIALECTS, type Conditions, type Dialect, type KindName } from "./engine/answers";

export interface LinkState extends Conditions {
  dialect: Dialect;
  kind: KindName | null;
  /** `null` if it was left out. A sample is held as its text, as a stage's name may change. */
  document: string | null;
  /** The place of the judged one among the document's objects. */
  object: number;
  /** The rule file. A link with none lacks the key. */
  rules: string;
}

const VERSION = 1;

/** Chromium opens no URL of more than 2 MB. docs/playground.md states these limits. */
const LONGEST_FRAGMENT = 1_000_000;
const MOST_BYTES = 16 << 20;

/** Its message is for the user. */
export class LinkError extends Error {}

export async function toFragment(state: LinkState): Promise<string> {
  const tooLarge = new LinkError(
    "This is too large for a link. Leave the document out, or cut it or the rule file down.",
  );
  const json = new Blob([JSON.stringify({ ...state, rules: state.rules || undefined })]);
  if (json.size > MOST_BYTES) throw tooLarge;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  const binary = Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join("");
  const fragment = `v${VERSION}.${btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
  if (fragment.length > LONGEST_FRAGMENT) throw tooLarge;
  return fragment;
}

export async function fromFragment(fragment: string): Promise<LinkState> {
  // A link in a sentence often takes the punctuation after it along.
  const [, version, base64] = /^v(\d+)\.([\w-]*)[.,;:!?)>\]]*$/.exec(fragment) ?? [];
  if (Number(/^v(\d+)\./.exec(fragment)?.[1]) > VERSION) {
    throw new LinkError("This link is from a later version of the playground, so it was not opened.");
  }
  try {
    if (Number(version) !== VERSION || !base64) throw new SyntaxError();
    return checked(JSON.parse(await unpacked(base64)));
  } catch (error) {
    if (error instanceof LinkError) throw error;
    throw new LinkError("This link is damaged or cut short, so it was not opened. Ask for the whole of it.");
  }
}

async function unpacked(base64: string): Promise<string> {
  const binary = atob(base64.replaceAll("-", "+").replaceAll("_", "/"));
  const packed = new Blob([Uint8Array.from(binary, (character) => character.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("deflate")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    size += next.value.length;
    if (size > MOST_BYTES)
      throw new LinkError(`This link holds more than ${MOST_BYTES >> 20} MiB, so it was not opened.`);
    chunks.push(next.value);
  }
  return new Blob(chunks).text();
}

function checked(json: unknown): LinkState {
  const {
    dialect,
    success,
    failure,
    kind,
    document,
    object,
    rules = "",
  } = json as Record<keyof LinkState, unknown>;
  const known = DIALECTS.find((it) => it === dialect);
  if (
    known &&
    typeof success === "string" &&
    typeof failure === "string" &&
    (document === null || typeof document === "string") &&
    typeof object === "number" &&
    typeof rules === "string" &&
    (kind === null || isKindName(kind))
  ) {
    return { dialect: known, success, failure, kind, document, object, rules };
  }
  throw new TypeError();
}

function isKindName(kind: unknown): kind is KindName {
  const { group, name } = kind as Record<keyof KindName, unknown>;
  return typeof group === "string" && typeof name === "string";
}
