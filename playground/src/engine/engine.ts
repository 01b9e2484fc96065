/** The page's way to the module. All that may take long on a large document runs in a worker. */

import moduleUrl from "./playground.wasm?url";
import type { Completions, Conditions, Dialect, Kind, KindName, Outcome } from "./answers";
import type { Reading, RuleFileReading, Token } from "./answers";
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
  /** The handles of what was last read in the worker. */
  private handles: { rules?: number; document?: number } = {};
  /** The kinds that were asked for since the rule file was read. */
  private readonly kinds = new Map<string, Kind | null>();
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

  /** It has none at first, and loses all that it has read when a call fails. */
  get hasRules(): boolean {
    return this.handles.rules !== undefined;
  }

  highlight(expression: string, dialect: Dialect): Token[] {
    return this.local.call({ request: { highlight: { expression, dialect } } }) as Token[];
  }

  /** Lays it over the built-in rules, for the kinds and the documents that are asked for from then on. */
  readRuleFile(text: string): Promise<RuleFileReading> {
    return this.inTurn(async () => {
      const call = { request: "ruleFile", document: text, release: this.handles.rules };
      const reading = (await this.send(call)) as RuleFileReading;
      this.handles.rules = reading.handle;
      this.kinds.clear();
      return reading;
    });
  }

  /** The record that is for this kind, which may be a wildcard's. */
  kind({ group, name }: KindName): Promise<Kind | undefined> {
    return this.inTurn(async () => {
      const key = JSON.stringify([group, name]);
      if (!this.kinds.has(key)) {
        const call = { request: { kind: { group, name } }, handle: this.handles.rules };
        this.kinds.set(key, (await this.send(call)) as Kind | null);
      }
      return this.kinds.get(key) ?? undefined;
    });
  }

  read(document: string): Promise<Reading> {
    return this.inTurn(async () => {
      const { rules: handle, document: release } = this.handles;
      const reading = (await this.send({ request: "paste", handle, document, release })) as Reading;
      this.handles.document = reading.handle;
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
      if (this.handles.document === undefined) throw new Error("the document has yet to be read");
      return this.send({ request, handle: this.handles.document });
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
    this.handles = {};
    throw new Error(reply.failure);
  }

  private startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.postMessage(this.module);
    return worker;
  }
}
