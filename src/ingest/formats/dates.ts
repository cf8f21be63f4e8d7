const DAY_MILLISECONDS = 86_400_000;
const LANGUAGES = "en de de-AT fr es it pt nl pl cs sk sv da nb fi hu ro tr el ru uk".split(" ");

const simplify = (word: string) =>
  word
    .toLowerCase()
    .normalize("NFKD")
    .replace(/[\p{M}.]/gu, "");
const monthLists: Map<string, number>[] = [];

/** A language's month names, short and long. They are made on first need, as that is slow. */
function monthsIn(index: number): Map<string, number> {
  monthLists[index] ??= new Map(
    (["short", "long"] as const).flatMap((month) => {
      const format = new Intl.DateTimeFormat(LANGUAGES[index], { day: "numeric", month, timeZone: "UTC" });
      return Array.from({ length: 12 }, (_, number) => {
        const name = format.formatToParts(Date.UTC(2020, number, 15)).find(({ type }) => type === "month")?.value ?? "";
        return [simplify(name), number + 1] as const;
      });
    }),
  );
  return monthLists[index];
}

const ENGLISH = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");

function monthNamed(words: string[]): number | undefined {
  const english = words.map((word) => ENGLISH.indexOf(word)).findLast((index) => index >= 0);
  if (english !== undefined) return english + 1;
  for (let language = 0; words.length > 0 && language < LANGUAGES.length; language++) {
    const month = words.map((word) => monthsIn(language).get(word)).findLast(Boolean);
    if (month) return month;
  }
  return undefined;
}

/** The days since 1970 that a date may mean: two for 01/02/2024, and none if it cannot be read. */
export function possibleDays(text: string): number[] {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const month = numbers.length === 2 ? monthNamed((text.match(/\p{L}{3,}/gu) ?? []).map(simplify)) : undefined;
  const [a, b, c] = numbers;
  let dates: number[][] = [];
  if (month) dates = [a > 31 ? [a, month, b] : [b, month, a]];
  else if (numbers.length === 3 && a > 31) dates = [[a, b, c]];
  else if (numbers.length === 3)
    dates = text.includes(".")
      ? [[c, b, a]]
      : [
          [c, b, a],
          [c, a, b],
        ];
  const valid = dates.filter(([, number, day]) => number >= 1 && number <= 12 && day >= 1 && day <= 31);
  const days = valid.map(
    ([year, number, day]) => Date.UTC(year < 100 ? 2000 + year : year, number - 1, day) / DAY_MILLISECONDS,
  );
  return [...new Set(days.filter(Number.isFinite))];
}
