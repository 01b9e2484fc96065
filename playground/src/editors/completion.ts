/** Shows the engine's completions in an editor. */

import {
  autocompletion,
  type Completion,
  type CompletionContext,
  type CompletionResult,
} from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { prose } from "../dom";
import type { Candidate, Completions } from "../engine/answers";
import { placesIn } from "../engine/places";

const ORDER: Candidate["kind"][] = ["value", "key", "function", "modifier"];

/** After these, the list opens before a word is begun. */
const AWAITS_WORD = /([.("']|[^|]\||[=!]= ?)$/;

export function completion(complete: (typed: string) => Promise<Completions>): Extension {
  async function source({ state, pos, explicit }: CompletionContext): Promise<CompletionResult | null> {
    const typed = state.sliceDoc(0, pos);
    // If the engine has stopped, the verdict says so.
    const completions = await complete(typed).catch(() => null);
    if (!completions) return null;
    const { from } = placesIn(typed)(completions.range);
    const word = typed.slice(from);
    const isWanted = explicit || word !== "" || AWAITS_WORD.test(typed);
    if (!isWanted || completions.candidates.every((it) => it.text === word)) return null;
    const sorted = completions.candidates.toSorted((a, b) => ORDER.indexOf(a.kind) - ORDER.indexOf(b.kind));
    return { from, options: sorted.map(option), filter: false };
  }
  return autocompletion({ override: [source], icons: false });
}

function option({ text, kind, usage, help }: Candidate): Completion {
  const description = usage && help ? () => prose(`\`${usage}\` ${help}`) : undefined;
  return { label: text, detail: kind, info: description };
}
