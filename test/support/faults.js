// Spoils a native log as real sensors and loggers do. Each fault takes and gives { header, rows } of text cells.

const WILD = {
  speed_kmh: [0, 0, 255, 655.35, -1, 180, 65535],
  throttle_pct: [0, 100, 255],
  steering_deg: [3276.7, -3276.8, 780, -540, 400, -300, 0],
};

export function parseTable(text) {
  const [header, ...rows] = text
    .trim()
    .split(/\r?\n/)
    .map((line) => line.split(","));
  return { header, rows };
}

export const formatTable = ({ header, rows }) => `${[header, ...rows].map((row) => row.join(",")).join("\n")}\n`;

/** Every 10 to 40 s, each channel has one wild or empty reading. A logger may repeat it until the next reading. */
export function wildReadings({ header, rows }, random) {
  const spoiled = rows.map((row) => [...row]);
  header.forEach((name, column) => {
    const choices = WILD[name]?.concat("");
    let due = 40 * random();
    rows.forEach((row, index) => {
      if (!choices || Number(row[0]) < due) return;
      due = Number(row[0]) + 10 + 30 * random();
      const wild = choices[Math.floor(random() * choices.length)];
      spoiled[index][column] = wild;
      const repeatUntil = random() < 0.5 && name === "speed_kmh" ? Number(row[0]) + 0.6 : 0;
      for (let next = index + 1; rows[next]?.[column] === row[column] && rows[next][0] < repeatUntil; next++) {
        spoiled[next][column] = wild;
      }
    });
  });
  return { header, rows: spoiled };
}

export function changeSteering({ header, rows }, change) {
  const column = header.indexOf("steering_deg");
  const changed = (cell, at) => (at === column && cell !== "" ? change(Number(cell)).toFixed(2) : cell);
  return { header, rows: rows.map((row) => row.map(changed)) };
}

/** One row in twenty is lost, one in twenty comes twice, and now and then half a second is lost whole. */
export function lostAndRepeatedRows({ header, rows }, random) {
  let lostUntil = 0;
  let due = 30 * random();
  const kept = rows.flatMap((row, index) => {
    const time = Number(row[0]);
    if (time >= due) [lostUntil, due] = [time + 0.5, time + 10 + 30 * random()];
    const luck = random();
    if (index > 0 && (time < lostUntil || luck < 0.05)) return [];
    return luck > 0.95 ? [row, row] : [row];
  });
  return { header, rows: kept };
}

export function keepColumns({ header, rows }, names) {
  const keep = (row) => row.filter((_, column) => names.includes(header[column]));
  return { header: keep(header), rows: rows.map(keep) };
}
