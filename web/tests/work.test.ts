// Nothing typed is lost: stored work, two tabs, files and links.

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { gzipSync } from "node:zlib";

import type { Page } from "playwright-core";

import {
  downloaded,
  eventually,
  holds,
  pageTest,
  press,
  reload,
  shows,
  visit,
  write,
} from "./browser.ts";
import version1 from "./version-1.json" with { type: "json" };

function link(content: unknown) {
  return `#v1=${gzipSync(JSON.stringify(content)).toString("base64url")}`;
}

async function openDraft(page: Page, name: string) {
  await page.click("#files-tab");
  await page.locator("#drafts .item", { has: page.getByText(name, { exact: true }) }).click();
}

pageTest("work survives a reload, a puzzle, an example and a link", async (page) => {
  await write(page, "program", "# mine");
  await write(page, "input", "1 2");
  await reload(page);
  await holds(page, "program", "# mine");

  await page.click("#puzzles-tab");
  await page.locator("#puzzle .item").first().click();
  await page.click("#solve");
  await write(page, "program", "# my try");
  await page.click("#manual-tab");
  await page.getByRole("button", { name: "Try it" }).first().click();
  await visit(page, version1.link);
  await holds(page, "program", /점수/);

  await openDraft(page, "welcome");
  await holds(page, "program", "# mine");
  await holds(page, "input", "1 2");
  await page.click("#puzzles-tab");
  await page.click("#all-puzzles");
  await page.locator("#puzzle .item").first().click();
  await page.click("#solve");
  await holds(page, "program", "# my try");

  await page.click("#files-tab");
  assert.equal(await page.locator("#drafts .item").count(), 3);
  page.once("dialog", (dialog) => void dialog.accept());
  await press(page, "Delete welcome");
  assert.equal(await page.locator("#drafts .item").count(), 2);
});

pageTest("two tabs that change one program both keep theirs", async (first) => {
  await write(first, "program", "# both");
  const second = await first.context().newPage();
  await visit(second);
  await holds(second, "program", "# both");
  await write(first, "program", "# first");
  await eventually(() => second.evaluate(() => Object.values(localStorage).join()), /# first/);
  await write(second, "program", "# second");
  await shows(second, "#notices", /Another tab/);
  await reload(first);
  await reload(second);
  await holds(first, "program", "# first");
  await holds(second, "program", "# second");
  await openDraft(first, "welcome (2)");
  await holds(first, "program", "# second");
});

pageTest("version 1 of stored work opens, and a later one is left alone", async (page) => {
  const later = { "sim.draft.later": '{"version":2}', "sim.draft.damaged": "{" };
  const stores = {
    local: { ...version1.localStorage, ...later },
    session: version1.sessionStorage,
  };
  await page.evaluate(({ local, session }) => {
    Object.assign(localStorage, local);
    Object.assign(sessionStorage, session);
  }, stores);
  await reload(page);
  await holds(page, "program", "read 점수\nprint(점수)");
  await holds(page, "input", "7");
  await shows(page, "#notices", /later version/);
  assert.ok(await page.isVisible("#judge"));
  await page.click("#repl-tab");
  await shows(page, "#repl-log", /5 {2}# int/);
  await holds(page, "repl-line", "n +");
  await page.locator("#repl-line .cm-content").press("ArrowUp");
  await holds(page, "repl-line", "die()");
  await write(page, "program", "# changed");
  const kept = await page.evaluate(
    (keys) => keys.map((it) => localStorage.getItem(it)),
    Object.keys(later),
  );
  assert.deepEqual(kept, Object.values(later));
});

pageTest(
  "a browser that stores nothing is named, and the tab keeps the work",
  async (page) => {
    await write(page, "program", "# mine");
    await shows(page, "#notices", /will not store your work/);
    await page.click("#files-tab");
    await page.click("#new");
    await openDraft(page, "welcome");
    await holds(page, "program", "# mine");
    const warning = page.waitForEvent("dialog");
    await page.close({ runBeforeUnload: true });
    const dialog = await warning;
    assert.equal(dialog.type(), "beforeunload");
    // Chromium can crash when a profile closes with a tab that was asked to close and stayed.
    await Promise.all([page.waitForEvent("close"), dialog.accept()]);
  },
  { before: `Object.defineProperty(window, "localStorage", { get() { throw new Error(); } })` },
);

pageTest("a full store is named until there is room again", async (page) => {
  await page.evaluate(() => {
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try {
        localStorage.setItem(`filler ${size}`, "x".repeat(size));
      } catch {
        // A smaller piece may still fit.
      }
    }
  });
  await write(page, "input", "1 ".repeat(500));
  await shows(page, "#notices", /will not store your work/);
  await write(page, "input", "1");
  await shows(page, ".notice", "");
});

pageTest("files are opened and saved", async (page) => {
  const pick = (id: string, name: string, buffer: Buffer) =>
    page.setInputFiles(`#open-${id}-picker`, { name, mimeType: "text/plain", buffer });
  await pick("program", "상어.sim", Buffer.from("\ufeffread n\r\nprint(n) # 상어\r\n", "utf16le"));
  await holds(page, "program", "read n\nprint(n) # 상어\n");
  await write(page, "input", "typed");
  await pick("input", "a.in", Buffer.from("5\n"));
  await holds(page, "input", "5\n");
  await pick("program", "old.sim", Buffer.from([0xbb, 0xf3]));
  await shows(page, "#notices", /old.sim cannot be read as text/);
  await pick("input", "big.in", Buffer.alloc(5 << 20));
  await shows(page, "#notices", /big.in is larger than 4 MiB/);

  const program = await downloaded(page, () => page.keyboard.press("Control+s"));
  assert.equal(program.text, "read n\nprint(n) # 상어\n");
  await page.click("#files-tab");
  assert.equal((await downloaded(page, () => page.click("#save-input"))).text, "5\n");
  await openDraft(page, "상어, earlier input");
  await holds(page, "input", "typed");
});

pageTest("a link carries a program and its input, as text", async (page) => {
  const markup = "</script><img src=x onerror=alert(1)> 🎲";
  await page.fill("#name", markup);
  await write(page, "program", `# ${markup}`);
  await write(page, "input", markup);
  await page.click("#share");
  const { hash } = new URL(await page.getByLabel("Link").inputValue());
  await page.evaluate(() => {
    localStorage.clear();
  });
  await visit(page, hash);
  await holds(page, "program", `# ${markup}`);
  await holds(page, "input", markup);
  await page.click("#files-tab");
  await shows(page, "#drafts .title", markup);
  assert.equal(new URL(page.url()).hash, "");

  await write(page, "input", randomBytes(60_000).toString("base64"));
  await page.click("#share");
  await shows(page, "#notices", /too large for a link/);
});

pageTest("a bad link is refused, and changes nothing", async (page) => {
  const good = version1.link;
  const content = { name: "a", program: "", input: "", puzzle: null };
  await write(page, "program", "# mine");
  for (const [fragment, reason] of [
    [good.slice(0, -6), /damaged/],
    [`${good.slice(0, 40)}${good[40] === "A" ? "B" : "A"}${good.slice(41)}`, /damaged/],
    ["#v1=%%%", /damaged/],
    ["#v1=", /damaged/],
    [link({ ...content, program: 1 }), /damaged/],
    [good.replace("v1", "v2"), /another version/],
    [`#v1=${"A".repeat(70_000)}`, /too large/],
    [link({ ...content, input: " ".repeat(20 << 20) }), /too large/],
  ] as const) {
    await page.evaluate((it) => (location.hash = it), fragment);
    await shows(page, ".notice", reason);
    await holds(page, "program", "# mine");
    await press(page, "Close");
  }
});
