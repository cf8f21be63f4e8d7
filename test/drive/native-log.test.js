import * as fc from "fast-check";
import { test } from "vitest";
import { csvNumber } from "../../src/drive/native-log.js";

test("the quick number writer equals String", async () => {
  const reading = fc.tuple(fc.maxSafeInteger(), fc.nat(16)).map(([digits, decimals]) => digits / 10 ** decimals);
  const short = fc.tuple(fc.integer(), fc.nat(4)).map(([digits, decimals]) => digits / 10 ** decimals);
  await fc.assert(
    fc.property(fc.oneof(reading, short, fc.double()), (value) => csvNumber(value) === String(value)),
    { numRuns: 5000 },
  );
});
