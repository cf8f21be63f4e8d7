import { render } from "preact";
import "../../ui/theme.css";
import { AlertList } from "./alert-list.js";
import "./app.css";
import { useConnection } from "./connection.js";
import { LevelPanel } from "./level-panel.js";
import { Traces } from "./traces.js";

function App() {
  const { source, units, status, points, alerts, ended, connected } = useConnection();
  const reason = ended ? "The drive has ended" : connected ? "Waiting for the car" : "No connection";
  return (
    <main>
      <header>
        <h1>modewatch</h1>
        <span class="quiet">{source}</span>
      </header>
      <LevelPanel status={status} units={units} reason={reason} />
      <Traces points={points} units={units} />
      <AlertList alerts={alerts} />
    </main>
  );
}

render(<App />, document.body);
