/** Calls one instance of the WebAssembly module, as docs/wasm.md describes. */

import type { Fault } from "./answers";

interface Exports {
  memory: WebAssembly.Memory;
  input(length: number): number;
  call(length: number, now: bigint): bigint;
  release(handle: number): void;
}

export interface Call {
  request: unknown;
  handle?: number;
  document?: string;
  /** A handle to free first. */
  release?: number;
}

const ERROR_TAG = 5;

export class Instance {
  private constructor(private readonly exports: Exports) {}

  static async of(module: WebAssembly.Module): Promise<Instance> {
    const instance = await WebAssembly.instantiate(module);
    return new Instance(instance.exports as unknown as Exports);
  }

  call({ request, handle, document, release }: Call): unknown {
    if (release !== undefined) this.exports.release(release);
    const encoder = new TextEncoder();
    const documents = document === undefined ? [] : [encoder.encode(document)];
    const envelope = { request, handle, documents: documents.map((bytes) => bytes.length) };
    const head = encoder.encode(JSON.stringify(envelope, wellFormed));

    const pieces = [head, ...documents];
    let address = this.exports.input(pieces.reduce((sum, bytes) => sum + bytes.length, 0)) >>> 0;
    for (const bytes of pieces) {
      new Uint8Array(this.exports.memory.buffer).set(bytes, address);
      address += bytes.length;
    }
    return this.reply(this.exports.call(head.length, BigInt(Date.now()) * 1000n));
  }

  private reply(place: bigint): unknown {
    const address = Number(BigInt.asUintN(32, place >> 32n));
    const bytes = new Uint8Array(this.exports.memory.buffer, address, Number(BigInt.asUintN(32, place)));
    const answer: unknown = JSON.parse(new TextDecoder().decode(bytes.subarray(1)));
    if (bytes[0] === ERROR_TAG) throw new Error((answer as Fault[])[0]?.message);
    return answer;
  }
}

/** Half of a surrogate pair has no UTF-8. Its stand-in has the same length, so places stay right. */
function wellFormed(_key: string, value: unknown): unknown {
  return typeof value === "string" ? value.toWellFormed() : value;
}
