import { useState } from "preact/hooks";
import type { Units } from "../../drive/units.js";
import { distanceIn, RANKING_NOTE } from "../../report/wording.js";
import { Select, TextField } from "../../ui/fields.js";
import { addressOf, goTo, route } from "../../ui/router.js";
import { capitalise, localDay } from "../../ui/words.js";
import type { Coaching } from "../board/answers.js";
import { describeMoment, describePractice, type Placing, placingRows, RANKED_BY } from "../placing.js";
import { addressOfAlert, usePolled } from "./asking.js";
import { List, Name, Notice } from "./list.js";

const ROWS_AT_A_TIME = 30;
const POLL_MILLISECONDS = 10_000;

const weekAgo = () => localDay(new Date(Date.now() - 6 * 86_400_000));

export function CoachingView({ search, units }: { search: string; units: Units }) {
  const [count, setCount] = useState(ROWS_AT_A_TIME);
  const { by = "driver", since = weekAgo(), until = "" } = Object.fromEntries(route.value.query);
  const question = { by, since, until, search };
  const { value, fault } = usePolled<Coaching>(
    `coaching?${new URLSearchParams({ ...question, count: `${count}` })}`,
    POLL_MILLISECONDS,
  );
  const change = (name: string) => (chosen: string) => goTo("coaching", { ...question, [name]: chosen });
  const nameOf = ({ name, driverless }: Placing) => {
    const filter = driverless ? { vehicle: driverless, driver: "" } : { [by]: name };
    return <Name name={name} href={addressOf("logbook", { ...filter, since, until })} />;
  };
  const momentsOf = ({ moments }: Placing) =>
    moments.map((moment) => (
      <a key={moment.id} class="moment" href={addressOfAlert(moment.id)}>
        {describeMoment(moment, units)}
      </a>
    ));
  const [[who, ...figures], ...rows] = placingRows(value?.placings ?? [], by, units);
  const more = () => setCount(2 * count);
  return (
    <>
      <section class="card form">
        <Select label="By" value={by} options={RANKED_BY} onChange={change("by")} />
        <TextField type="date" label="From" value={since} onChange={change("since")} />
        <TextField type="date" label="To" value={until} onChange={change("until")} />
        <a class="button" href={`coaching.csv?${new URLSearchParams(question)}`} download="coaching.csv">
          Export CSV
        </a>
      </section>
      {fault && <Notice>{fault}</Notice>}
      {value && (
        <List
          title="Coaching, those most in need first"
          header={[who, "Coach for", "Worst moments", ...figures]}
          rows={value.placings.map((own, at) => ({
            key: own.name,
            cells: [
              nameOf(own),
              <span key="practice" class="practice">
                {capitalise(describePractice(own))}
              </span>,
              momentsOf(own),
              ...rows[at].slice(1),
            ],
          }))}
          empty="No scored trip has ended in this period."
          onMore={value.counts.placings > value.placings.length && more}
        />
      )}
      {value && value.unscored.length > 0 && (
        <List
          title="Not scored"
          header={[who, "Why", "Trips", "Distance"]}
          rows={value.unscored.map((own) => ({
            key: own.name,
            cells: [nameOf(own), capitalise(own.reason ?? ""), own.trips, distanceIn(own.km, units)],
          }))}
          empty=""
          onMore={value.counts.unscored > value.unscored.length && more}
        />
      )}
      <p class="quiet">{RANKING_NOTE}</p>
    </>
  );
}
