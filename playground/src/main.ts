import { button, byId, fill } from "./dom";
import { Engine } from "./engine/engine";
import { EXAMPLES, WORKING_EXAMPLE } from "./examples";
import { LeavingGuard } from "./leaving";
import { fromFragment, LinkError } from "./link";
import { Playground } from "./playground";
import { showNotice } from "./views/notice";
import { hint } from "./views/pieces";
import { setUpSharing } from "./views/share";
import { showNoVerdict } from "./views/verdict";

function setUpExamples(playground: Playground): void {
  const menu = byId("examples", HTMLElement);
  const buttons = EXAMPLES.map((example) =>
    button(example.title, () => {
      menu.hidePopover();
      playground.openExample(example, example.lesson);
    }),
  );
  fill(menu, ...buttons);
}

async function openLink(playground: Playground, guard: LeavingGuard): Promise<void> {
  const fragment = location.hash.slice(1);
  if (fragment === "") return;
  try {
    playground.openLink(await fromFragment(fragment));
    guard.noteLink(playground.state);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    showNotice(error.message, undefined, "error");
  }
}

async function start(): Promise<void> {
  const playground = new Playground(await Engine.load());
  playground.openExample(WORKING_EXAMPLE);
  setUpExamples(playground);
  const guard = new LeavingGuard(() => playground.allOwnWork);
  setUpSharing(() => playground.state, guard.noteLink.bind(guard));
  window.addEventListener("hashchange", () => void openLink(playground, guard));
  await openLink(playground, guard);
}

start().catch((error: unknown) => {
  showNoVerdict(
    hint(`The playground could not start: ${String(error)}. It needs a recent browser, with WebAssembly.`),
  );
  byId("page", HTMLElement).ariaBusy = "false";
});
