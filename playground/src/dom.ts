/** Builds elements. A string is always text, never markup. */

export type Child = Node | string | null | undefined | false;

/** `classes` are separated by spaces. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  classes = "",
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  fill(made, ...children);
  return made;
}

export function fill(parent: Element, ...children: Child[]): void {
  parent.replaceChildren(...children.filter((child): child is Node | string => Boolean(child)));
}

export function button(label: string, act: () => void, classes = ""): HTMLButtonElement {
  const made = element("button", classes, label);
  made.type = "button";
  made.addEventListener("click", act);
  return made;
}

export function byId<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no #${id}`);
  return found;
}

/** One of the engine's sentences, with what it has in backticks set as code. */
export function prose(text: string): HTMLElement {
  const pieces = text.split("`").map((piece, index) => (index % 2 ? element("code", "", piece) : piece));
  return element("span", "", ...pieces);
}

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
}

/** Makes a row of buttons one stop for Tab, within which the arrows, Home and End move. */
export function moveByArrows(row: HTMLElement, reached?: (target: HTMLButtonElement) => void): void {
  row.addEventListener("keydown", (event) => {
    const buttons = [...row.querySelectorAll("button")];
    const here = buttons.findIndex((it) => it === event.target);
    const targets: Record<string, number> = {
      ArrowLeft: here - 1,
      ArrowUp: here - 1,
      ArrowRight: (here + 1) % buttons.length,
      ArrowDown: (here + 1) % buttons.length,
      Home: 0,
      End: -1,
    };
    const index = targets[event.key];
    const target = index === undefined || event.altKey || event.metaKey ? undefined : buttons.at(index);
    if (!target) return;
    event.preventDefault();
    for (const it of buttons) it.tabIndex = it === target ? 0 : -1;
    target.focus();
    reached?.(target);
  });
}

/** Tells whether the browser allowed it. A page that isn't served over HTTPS or from localhost has no clipboard. */
export async function copyText(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
