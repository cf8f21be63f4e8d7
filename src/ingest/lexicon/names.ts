import type { Channel } from "../../drive/channels.js";

/** One way to name a channel. Of several sources for a channel, the one whose meaning is listed first wins. */
export interface Meaning {
  channel: Channel;
  /** What the source is, in words for `inspect`. */
  what: string;
  /** It must match the whole name: lower case, with no accents, spaces, unit or filler words. */
  pattern: RegExp;
  /** Whether two sources of this meaning could well be different things, so that neither may be guessed. */
  vague?: true;
}

// A dot stands for an accented letter, which a file in another encoding will have lost.
const SPEED =
  "(speed|spd|velocity|vel|geschwindigkeit|geschw|vitesse|velocidade?|velocit.|snelheid|pr.dko..|rychlost|hastighe[td]|nopeus|sebess.g|h.z.?|viteza|скорость|швидкість|ταχυτητα)";
const VEHICLE =
  "(vehicle|veh|car|ego|ground|road|fahrzeugs?|fahr|v.hicule|veh.culo|ve.culo|veicolo|voertuig|pojazdu|vozidla|fordons?|ajoneuvon|j.rm.|ara.|vehiculului|автомобиля|автомобіля|οχηματος)";
const POSITION =
  "(position|pos|posici.n|posi..o|posizione|stellung|positie|stand|po.o.enie|pozycja|poloha|положение|положення|angle|opening|wert)";
const ABSOLUTE = "(absolute?|abs|absolue|absoluta|assoluta|bezwzgl.dn[ae]|абсолютное)";
const RELATIVE = "(relative?|rel|relativa|wzgl.dn[ae]|относительное)";
const PEDAL =
  "((accelerator|accel|acc|gas|throttle)?pedal|accelerator|app|aps|(fahr|gas)pedal|gaspedaal|p.dale(d?acc.l.rateur)?|pedalacelerador|acelerador|pedaleacceleratore|peda.u(gazu|przyspieszenia)|plynov.hoped.lu|педали(акселератора|газа)?)";
const PLATE =
  "(throttle(valve|plate)?|thr|tps?|drosselklappen?|papillon(gaz)?|mariposa|borboleta|(valvola)?farfalla|acceleratore|gasklep|przepustnicy|.krtic.klapky|дроссельнойзаслонки|дросселя|дросельноїзаслінки)";
const ACCELERATION = "(acc|accel|acceleration|accelerationspeed|g|gforce|beschleunigung)";
export const BATTERY =
  "((hv|ev|hybrid|traction|highvoltage|bms|dc){0,3}(batt(ery|erie)?(pack)?|pack|akku)(dc|hv)?|hvb?|bms)";
const LATERAL = "(lat|lateral|quer)";
const LONGITUDINAL = "(lon|long|lng|longitudinal|inline|l.ngs)";

const withPosition = (part: string, kind = `${ABSOLUTE}?`) => `${kind}${POSITION}?${kind}${part}${POSITION}?${kind}`;
const eitherOrder = (first: string, second: string) => `${first}${second}|${second}${first}`;

function meaning(channel: Channel, what: string, pattern: string, vague?: true): Meaning {
  return { channel, what, pattern: new RegExp(`^(${pattern.normalize("NFKD").replace(/\p{M}/gu, "")})$`, "u"), vague };
}

export const CAR_SPEED = meaning(
  "speed",
  "the car's own speed",
  `(wheelbased)?(${eitherOrder(VEHICLE, SPEED)})|vss|vs|vcar|vego`,
);
export const PLAIN_SPEED = meaning("speed", "a speed", `${SPEED}|v`, true);
export const SPEEDOMETER = meaning(
  "speed",
  "the speedometer's speed",
  `(displayed|indicated|dash|corr|corrected|angezeigte)${VEHICLE}?${SPEED}|speedo(meter)?`,
);
export const WHEEL_SPEED = meaning(
  "speed",
  "a wheel's speed",
  `(wheel|whl|rad)${SPEED}(fl|fr|rl|rr|lf|rf|lr|vl|vr|hl|hr|(front|rear)(left|right)(hand)?)?|(fl|fr|rl|rr)(wheel|whl)${SPEED}`,
);
export const GPS_SPEED = meaning("speed", "speed by GPS", `speedoverground|sog|location${SPEED}`);
export const PLAIN_TIME = meaning(
  "time",
  "the time",
  "time|t|ts|(time)?stamp|(date)?time(stamp)?|seconds?|secs?|millis|(unix|epoch|utc|system|sample|log|logging|local)(time(stamp)?)?|zeit(stempel)?|uhrzeit|stempel|temps|heure|horodatage|tiempo|hora|tempo|ora|tijd|czas|.as|tid|aika|время|час",
);
export const GPS_TIME = meaning("time", "the time by GPS", "timeofweek");

/** No name has this meaning by itself. */
export const VOLTS_TIMES_AMPS = meaning("power", "the battery's amps, times its volts", "(?!)");

export const MEANINGS: readonly Meaning[] = [
  meaning("time", "the device's time", "devicetime"),
  PLAIN_TIME,
  meaning("time", "the elapsed time", "elapsed(time)?|time(elapsed|offset)|offset|(session|relative)time"),
  GPS_TIME,
  meaning("time", "the date and time", "date|datum|fecha|data"),

  CAR_SPEED,
  PLAIN_SPEED,
  SPEEDOMETER,
  GPS_SPEED,
  WHEEL_SPEED,

  meaning("throttle", "the pedal", `(${withPosition(PEDAL)}|accel(position|pos))[d1]?`),
  meaning("throttle", "the pedal's second sensor", `${withPosition(PEDAL)}[ef2]`),
  meaning("throttle", "the pedal, from its rest", withPosition(PEDAL, `${RELATIVE}?`)),
  meaning("throttle", "the throttle plate", `${withPosition(PLATE)}(manifold|[a1])?`),
  meaning("throttle", "the throttle plate's second sensor", `${withPosition(PLATE)}[bc2]`),
  meaning("throttle", "the throttle plate, from its rest", withPosition(PLATE, `${RELATIVE}?`)),

  meaning(
    "steering",
    "the steering wheel's angle",
    "(steering|steer|hand)wheel(angle|ang|position|pos)?|swa|lenkradwinkel|anglevolant|.ngulovolante|angolovolante|stuurwielhoek|k.tkierownicy|уголповоротаруля",
  ),
  meaning(
    "steering",
    "a steering angle",
    "(steering|steer|steered|str|sas)(angle|ang|position|pos)?|lenkwinkel|anglebraquage|angolosterzo|stuurhoek",
  ),
  meaning("lateral", "lateral acceleration", `(cg|vehicle)?(${eitherOrder(LATERAL, ACCELERATION)})|ay|alat`),
  meaning(
    "longitudinal",
    "longitudinal acceleration",
    `(?!long$)(cg|vehicle)?(${eitherOrder(LONGITUDINAL, ACCELERATION)})|ax|alon`,
  ),
  meaning(
    "yaw",
    "the yaw rate",
    "(chassis|vehicle)?yaw(rate|velocity|speed)|gyroyaw|yawgyro|gierrate|giergeschwindigkeit",
  ),
  meaning(
    "heading",
    "the heading",
    "heading|(location)?(bearing|course)|direction|cog|courseoverground|cap|kurs|rumbo|richtung",
  ),
  meaning(
    "rpm",
    "the engine's speed",
    "(engine|eng|motor)?rpm|(engine|eng)(speed|spd)|(motor)?drehzahl|r.gimemoteur|(r.gimen|revoluciones|rpm)motor|(giri|regime)motore|rota..omotor|(motor)?toerental|(obroty|pr.dko..obrotowa)silnika|ot..kymotoru|оборотыдвигателя|обертидвигуна",
  ),
  meaning("fuel", "the fuel rate", "(engine)?fuel(flow)?rate|kraftstoff(durchfluss|rate)|d.bitcarburant"),
  meaning(
    "fuel",
    "the fuel rate, as the app works it out",
    "(calculated)?(instant)?fuel(flow|consumption|rate|flowrate)(hour|minute)?|kraftstoffverbrauch|consommation(carburant)?|consumo(combustible|carburante)?|zu.yciepaliwa|(мгновенныи)?расходтоплива",
  ),
  meaning(
    "airflow",
    "the air flow",
    "maf(air(flow)?)?(rate)?|(mass)?airflow(rate)?(frommassflow)?|luftmassen?(strom|durchsatz)?|d.bit(massique)?d?air|(flujo|caudal)(masa)?aire|portataaria|przep.ywpowietrza|(массовыи)?расходвоздуха",
  ),
  meaning("latitude", "the latitude", "(location|position)?(latitude?|lat)|breitengrad|latitudine|широта"),
  meaning("longitude", "the longitude", "(location|position)?(longitude?|lon|long|lng)|l.ngengrad|longitudine|долгота"),
  meaning(
    "odometer",
    "the distance driven",
    "(total|trip|vehicle)?(odometer|odo|mileage|distance)(travell?ed|driven|total)?|kilometerstand",
  ),
  meaning("power", "the battery's power", eitherOrder(BATTERY, "(power|pwr|leistung|puissance)")),
  VOLTS_TIMES_AMPS,
];

/** Words that say nothing of what is measured. */
export const FILLERS = new Set(
  "value sensor signal actual current measured txt the of de du des del della di do da der la le датчик".split(" "),
);
export const FROM_CAR = new Set("obd obd2 obdii ecu ecm can canbus pcm".split(" "));
export const FROM_GPS = new Set(["gps", "gnss"]);

/** A name that no meaning matches may still be the channel, if it has one of these words and none of the next. */
export const HINTS: Partial<Record<Channel, RegExp>> = {
  time: /time|zeit|clock/,
  speed: new RegExp(SPEED.replace("|vel|", "|").replace("|h.z.?", ""), "u"),
  throttle: /pedal|throttle/,
  steering: /steer(ing)?(wheel)?(raw|input|\d)?$|steer.*(ang|pos|deg)/,
};
export const DECOYS =
  /avg|average|mean|max|min|limit|target|set|cruise|desired|command|request|diff|delta|error|accuracy|quality|valid|status|state|switch|count|check|engine|motor|turb|fan|pump|shaft|idle|(?<!sch)wind|vert|angular|rel|lead|obj|rate|torque|brake|clutch|trip|lap|sector|run|since|left|total|fuel|inj|dwell|zone|soll|wunsch|grenz|durchschnitt|mittl|moyenne|medi[ao]|средн|.redni|\d(kph|mph|mile)/u;
