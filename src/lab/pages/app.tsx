import { render } from "preact";
import { useEffect, useState } from "preact/hooks";
import "../../ui/theme.css";
import "../../ui/controls.css";
import "./lab.css";
import { capitalise } from "../../ui/words.js";
import { ImagesView } from "./images/images-view.js";
import { PointsView } from "./points/points-view.js";

const VIEWS = { points: PointsView, images: ImagesView };
const viewInAddress = () => (location.hash === "#images" ? "images" : "points");

function App() {
  const [view, setView] = useState(viewInAddress);
  useEffect(() => addEventListener("hashchange", () => setView(viewInAddress())), []);
  return (
    <div class="app">
      <header class="bar">
        <h1>modewatch lab</h1>
        <nav aria-label="Views">
          {Object.keys(VIEWS).map((name) => (
            <a key={name} href={`#${name}`} aria-current={name === view ? "page" : undefined}>
              {capitalise(name)}
            </a>
          ))}
        </nav>
      </header>
      {/* Both stay mounted, so that a look at one loses no work in the other. */}
      {Object.entries(VIEWS).map(([name, View]) => (
        <main key={name} class="page" hidden={name !== view}>
          <View />
        </main>
      ))}
    </div>
  );
}

document.title = "modewatch lab";
render(<App />, document.body);
