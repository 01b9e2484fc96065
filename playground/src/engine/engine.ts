/** The page's way to the module. All that may take long on a large document runs in a worker. */

import moduleUrl from "../../../bindings/go/internal/engine/jobcond.wasm?url";
import type { Completions, Conditions, Dialect, Kind, KindName, Outcome, Reading, Token } from "./answers";
import { Instance, type Call } from "./instance";
import type { Reply } from "./worker";

/** docs/playground.md states this limit. */
const MOST_SECONDS = 20;

/** What conditions are written in, and tried on. */
export interface Subject {
  dialect: Dialect;
  kind: KindName | null;
  /** Its place among the objects of the document. */
  object: number;
}

export class Engine {
  private worker: Worker | null = null;
  /** The handle of the document in the worker. */
  private handle: number | undefined;
  /** Calls take turns, so that each is timed alone, and finds the document that was read last. */
  private lastCall: Promise<unknown> = Promise.resolve();

  private constructor(
    private readonly module: WebAssembly.Module,
    private readonly local: Instance,
  ) {}

  static async load(): Promise<Engine> {
    // Not as a stream, which needs a server that knows the file's type.
    const response = await fetch(moduleUrl);
    if (!response.ok) throw new Error(`the server answered ${response.status}`);
    const module = await WebAssembly.compile(await response.arrayBuffer());
    return new Engine(module, await Instance.of(module));
  }

  /** It has none at first, and loses it when a call fails. */
  get hasDocument(): boolean {
    return this.handle !== undefined;
  }

  kinds(): Kind[] {
    return this.local.call({ request: "kinds" }) as Kind[];
  }

  highlight(expression: string, dialect: Dialect): Token[] {
    return this.local.call({ request: { highlight: { expression, dialect } } }) as Token[];
  }

  read(document: string): Promise<Reading> {
    return this.inTurn(async () => {
      const reading = (await this.send({ request: "paste", document, release: this.handle })) as Reading;
      this.handle = reading.handle;
      return reading;
    });
  }

  try(conditions: Conditions, subject: Subject): Promise<Outcome> {
    return this.onDocument({ try: { ...conditions, ...subject } }) as Promise<Outcome>;
  }

  /** Completes the end of `typed`. */
  complete(typed: string, subject: Subject): Promise<Completions> {
    const cursor = new TextEncoder().encode(typed).length;
    return this.onDocument({ complete: { expression: typed, cursor, ...subject } }) as Promise<Completions>;
  }

  private onDocument(request: unknown): Promise<unknown> {
    return this.inTurn(() => {
      if (this.handle === undefined) throw new Error("the document has yet to be read");
      return this.send({ request, handle: this.handle });
    });
  }

  private inTurn<T>(call: () => Promise<T>): Promise<T> {
    const result = this.lastCall.then(call, call);
    this.lastCall = result;
    return result;
  }

  private async send(call: Call): Promise<unknown> {
    const worker = (this.worker ??= this.startWorker());
    let timer: number | undefined;
    const reply = await new Promise<Reply>((resolve) => {
      worker.onmessage = ({ data }: MessageEvent<Reply>) => {
        resolve(data);
      };
      worker.onerror = () => {
        resolve({ failure: "its worker did not start" });
      };
      timer = window.setTimeout(resolve, MOST_SECONDS * 1000, {
        failure: `it took more than ${MOST_SECONDS} seconds`,
      });
      worker.postMessage(call);
    });
    window.clearTimeout(timer);
    if ("answer" in reply) return reply.answer;

    worker.terminate();
    this.worker = null;
    this.handle = undefined;
    throw new Error(reply.failure);
  }

  private startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(this.module);
    return worker;
  }
}
