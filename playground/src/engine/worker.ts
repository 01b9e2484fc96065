/** Runs the module off the page's thread. The first message is the module, and each later one a call. */

import { Instance, type Call } from "./instance";

export type Reply = { answer: unknown } | { failure: string };

self.onmessage = ({ data: module }: MessageEvent<WebAssembly.Module>) => {
  const ready = Instance.of(module);
  self.onmessage = async ({ data: call }: MessageEvent<Call>) => {
    let reply: Reply;
    try {
      reply = { answer: (await ready).call(call) };
    } catch (error) {
      reply = { failure: String(error) };
    }
    self.postMessage(reply);
  };
};
