import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { ALGORITHMS, cluster, fromRows } from "../../src/cluster/index.js";
import { describeInBrowser, openPage } from "../support/browser.js";
import { blobs } from "./clouds.js";

describeInBrowser("the built library", () => {
  test("gives the same labels as in Node", async () => {
    const { rows } = blobs(3, 200, 2, 1);
    const page = await openPage("about:blank");
    const url = `data:text/javascript;base64,${readFileSync("dist/cluster.js", "base64")}`;
    const labels = await page.evaluate(`import("${url}").then((library) =>
      library.ALGORITHMS.map((algorithm) => [...library.cluster(library.fromRows(${JSON.stringify(rows)}), { algorithm }).labels]))`);
    expect(labels).toEqual(ALGORITHMS.map((algorithm) => [...cluster(fromRows(rows), { algorithm }).labels]));
  });
});
