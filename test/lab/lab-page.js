import { openPage } from "../support/browser.js";
import { serve } from "../support/command.js";

export const openLab = async (view = "") => openPage((await serve(["lab"])).url + view);
export const press = (scope, name) => scope.getByRole("button", { name, exact: true }).click();
export const field = (scope, name) => scope.getByLabel(name, { exact: true });
export const fileOf = (name, content) => ({ name, mimeType: "application/octet-stream", buffer: Buffer.from(content) });
