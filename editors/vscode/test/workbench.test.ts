// Uses the extension in VS Code as a person would. SCREENSHOT names a picture of the last state.

import assert from "node:assert/strict";
import { readFileSync, symlinkSync } from "node:fs";
import * as path from "node:path";
import { test } from "node:test";
import { folderWith, program } from "./support";
import { withWorkbench } from "./workbench";

const PROGRAM = `read 수 #< 2
let cube=die()
repeat 수 { cube.roll(east) }
print("top is", cueb.top) #> top is 6
`;

test("from a missing sim to a replay", async () => {
  const name = "-내 퍼즐 $x.sim";
  const file = path.join(folderWith({ [name]: PROGRAM, "one.in": "1\n" }), name);
  const home = folderWith({ ".cargo/bin/other": "" });
  await withWorkbench(file, home, async (page) => {
    const see = (selector: string, text: string | RegExp) =>
      page.locator(selector).filter({ hasText: text, visible: true }).first().waitFor();
    const pick = (text: string) =>
      page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first().click();
    // By keyboard: a click would leave the pointer where the hover opens, which closes it again.
    const command = async (title: string) => {
      await page.keyboard.press("F1");
      await page.locator(".quick-input-box input").fill(`>${title}`);
      await see(".quick-input-list .monaco-list-row.focused", title);
      await page.keyboard.press("Enter");
    };
    // The grammar makes each word a token of its own.
    const word = (text: string) => page.locator(".view-line").getByText(text, { exact: true });

    await see(".notification-toast", "The sim command was not found");
    symlinkSync(program("SIM"), path.join(home, ".cargo/bin/sim"));
    await page.getByRole("button", { name: "Try Again" }).click();

    await page.locator(".squiggly-error").waitFor();
    await see(".view-line", "die[int]");
    await word("roll").click();
    await command("Show or Focus Hover");
    await see(".monaco-hover", "Tips a die over");
    await page.keyboard.press("Escape");

    await word("cueb").dblclick();
    await page.keyboard.type("cu");
    await see(".suggest-widget .focused", "cube");
    await page.keyboard.press("Tab");
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
    await command("Format Document");
    await see(".view-line", /=\sdie/);

    await command("sim: Test File");
    await see(".xterm-rows", "1 passed");
    assert.equal(readFileSync(file, "utf8"), PROGRAM.replace("=", " = ").replace("cueb", "cube"));

    await command("sim: Run File");
    await pick("one.in");
    await see(".xterm-rows", "top is 4");

    await command("sim: Run File");
    await pick("Type or paste");
    await see(".xterm-rows", "수");
    await page.keyboard.type("3\n");
    await see(".xterm-rows", "top is 3");

    await command("sim: Replay File");
    await pick("one.in");
    const replay = page.frameLocator("iframe.webview.ready").frameLocator("#active-frame");
    await replay.locator("#last").click();
    await replay.locator("#output", { hasText: "top is 4" }).waitFor();
  });
});
