/** Shows the engine's completions in an editor. */

import {
  acceptCompletion,
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import { Prec, type Extension } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { prose } from "../dom";
import type { Candidate, Completions } from "../engine/answers";
import { placesIn } from "../engine/places";

const ORDER: Candidate["kind"][] = ["value", "key", "function", "modifier"];

/** After these, the list opens before a word is begun. */
const AWAITS_WORD = /([.("']|[^|]\|)$/;
const AWAITS_VALUE = /[=!]= ?$/;

/** Tab leaves the editor unless the list is open. An Enter that comes before the list breaks no line. */
const KEYS = keymap.of([
  { key: "Tab", run: acceptCompletion },
  { key: "Enter", run: () => true },
]);

export function completion(complete: (typed: string) => Promise<Completions>): Extension {
  async function source({ state, pos, explicit }: CompletionContext): Promise<CompletionResult> {
    // After a null, CodeMirror would not ask again for what was typed in the meantime.
    const nothing = { from: pos, options: [] };
    const typed = state.sliceDoc(0, pos);
    // If the engine has stopped, the verdict says so.
    const completions = await complete(typed).catch(() => null);
    if (!completions) return nothing;
    const { from } = placesIn(typed)(completions.range);
    const word = typed.slice(from);
    let { candidates } = completions;
    if (!explicit && word === "" && !AWAITS_WORD.test(typed)) {
      candidates = candidates.filter((it) => it.kind === "value" && AWAITS_VALUE.test(typed));
    }
    if (candidates.every((it) => it.text === word)) return nothing;
    const restOfWord = /^\w*/.exec(state.sliceDoc(pos))?.[0] ?? "";
    const sorted = candidates.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
    return { from, to: pos + restOfWord.length, options: sorted.map(option), filter: false };
  }
  return [autocompletion({ override: [source], icons: false, activateOnTypingDelay: 20 }), Prec.high(KEYS)];
}

function option({ text, kind, usage, help }: Candidate): Completion {
  const description = usage && help ? () => prose(`\`${usage}\` ${help}`) : undefined;
  return { label: text, detail: kind, info: description };
}
