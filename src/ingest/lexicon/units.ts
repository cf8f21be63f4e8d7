import type { Channel, Unit } from "../../drive/channels.js";
import { CHANNELS } from "../../drive/channels.js";
import { FUEL_UNITS, GRAVITY, KMH_PER_MPS, RADIANS_PER_DEGREE, SPEED_UNITS } from "../../drive/units.js";

/** A unit's spellings, and its size in the native log's unit. */
type Spellings = readonly [spellings: string, factor: number];

const RADIAN = 1 / RADIANS_PER_DEGREE;

/** For each unit of the channel table, what a log may use in its place. Messages give the first spelling of each. */
const UNITS: Record<Unit, Spellings[]> = {
  s: [
    ["s sec secs second seconds sek sekunden с сек unixtime", 1],
    ["ms msec millis millisecond milliseconds мс", 1e-3],
    ["us μs usec micros microseconds", 1e-6],
    ["ns nanos nanoseconds", 1e-9],
    ["min minutes", 60],
  ],
  "km/h": [
    ["km/h kmh km^h kilometerperhour kph kmph km/hr kmhr km/u km/t km/ч км/ч км/год km/sa", 1],
    ["mph mi/h mi/hr miles/h miles/hour milesperhour mileperhour миль/ч", SPEED_UNITS.mph],
    ["m/s mps ms m/sec meterpersecon meters/second metres/second м/с", KMH_PER_MPS],
    ["knots kn kt kts", 1.852],
    ["ft/s", 1.09728],
  ],
  "%": [
    ["% pct percent perc percentage prozent", 1],
    ["fraction ratio", 100],
  ],
  "°": [
    ["deg ° degree degrees degreofarc degre wgs84 grad degres gradi grados graus град", 1],
    ["rad radian radians", RADIAN],
    ["arcmin", 1 / 60],
    ["arcmin-west", -1 / 60],
  ],
  "m/s²": [
    ["m/s2 m/s^2 m/s/s m/ss mps2 ms2 m/sec2 m/sec^2 meterperseconsquar", 1],
    ["g gs forceofgravi", GRAVITY],
    ["ft/s2 ft/s^2 ft/s/s", 0.3048],
  ],
  "°/s": [
    [
      "deg/s °/s dps deg/sec °/sec degs degps degrees/s degrees/second grad/s grad/sec grad/sek deg/sek degreofarcpersecon",
      1,
    ],
    ["rad/s rps rads radps rad/sec", RADIAN],
  ],
  km: [
    ["km kilometer kilometres kilometers км", 1],
    ["m metres meters", 0.001],
    ["mi miles", SPEED_UNITS.mph],
  ],
  rpm: [["rpm /min 1/min min-1 minutinver u/min upm umin tr/min obr/min giri/min об/мин", 1]],
  "L/h": [
    ["l/h literperhour lph l/hr л/ч", 1],
    ["gal/h gal/hr gph", FUEL_UNITS["US mpg"]],
    ["cc/min ml/min", 0.06],
    ["ml/s", 3.6],
  ],
  "g/s": [
    ["g/s grampersecon gps g/sec gm/s г/с г/сек", 1],
    ["kg/h kg/hr кг/ч", 1 / 3.6],
    ["lb/min lbs/min", 453.59237 / 60],
  ],
  kW: [
    ["kw kilowatt kilowatts квт", 1],
    ["w watt watts", 1e-3],
  ],
};

/** Units of things that are never a channel, which tell a namesake from the real one. */
const FOREIGN = new Set("v mv a ma nm n bar kpa psi hz mm l mpg l/100km km/l kpl mg/str °c °f hp".split(" "));

/**
 * A degree sign from a file in another encoding arrives as a replacement character, or behind a stray "Â". Vector's
 * tools write "Unit_" before a unit's words, and cut each to five letters.
 */
function simplify(text: string): string {
  return text
    .replace(/\uFFFD+|Â°|º/g, "°")
    .normalize("NFKC")
    .toLowerCase()
    .replace(/^unit_|[\s()[\].]/g, "");
}

const FACTORS = Object.fromEntries(
  Object.entries(UNITS).map(([native, units]) => [
    native,
    new Map(
      units.flatMap(([spellings, factor]) => spellings.split(" ").map((spelling) => [spelling, factor] as const)),
    ),
  ]),
) as Record<Unit, Map<string, number>>;

/** What to multiply a reading by; undefined if the channel cannot be in that unit. */
export function factorOf(channel: Channel, unit: string): number | undefined {
  return FACTORS[CHANNELS[channel].unit].get(simplify(unit));
}

export function isUnit(text: string): boolean {
  const unit = simplify(text);
  return FOREIGN.has(unit) || Object.values(FACTORS).some((factors) => factors.has(unit));
}

export function unitsOf(channel: Channel): string[] {
  return UNITS[CHANNELS[channel].unit].map(([spellings]) => spellings.split(" ")[0]);
}
