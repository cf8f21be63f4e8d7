import { viewAmong } from "../../ui/router.js";
import { mount, Shell } from "../../ui/shell.js";
import { ImagesView } from "./images/images-view.js";
import { PointsView } from "./points/points-view.js";
import "./lab.css";

const VIEWS = { points: PointsView, images: ImagesView };

function Lab() {
  const views = Object.keys(VIEWS);
  return (
    <Shell views={views}>
      {/* Both stay mounted, so that a look at one loses no work in the other. */}
      {Object.entries(VIEWS).map(([name, View]) => (
        <main key={name} class="page" hidden={name !== viewAmong(views)}>
          <View />
        </main>
      ))}
    </Shell>
  );
}

mount("modewatch lab", <Lab />);
