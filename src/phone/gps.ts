import { defer, filter, map, Observable } from "rxjs";
import type { Sample } from "../drive/channels.js";
import { blankSample, present } from "../drive/channels.js";
import { Course } from "../drive/course.js";
import { KMH_PER_MPS, roundTo } from "../drive/units.js";

/** In metres. A rougher position is from Wi-Fi or a mast, and tells nothing of the speed. */
const ROUGHEST = 50;

const positions = new Observable<GeolocationPosition>((subscriber) => {
  const watch = navigator.geolocation.watchPosition(
    (position) => subscriber.next(position),
    // Any other failure may pass, and shows as a lack of fixes.
    (error) => error.code === error.PERMISSION_DENIED && subscriber.error(error),
    { enableHighAccuracy: true, maximumAge: 0 },
  );
  return () => navigator.geolocation.clearWatch(watch);
});

/** The phone's fixes, at the receiver's times. It fails if the user refuses them. */
export const fixes: Observable<Sample> = defer(() => {
  const course = new Course();
  return positions.pipe(
    filter(({ coords }) => coords.accuracy <= ROUGHEST),
    map(({ timestamp, coords: { latitude, longitude, speed, heading } }) =>
      course.complete({
        ...blankSample(),
        time: timestamp / 1000,
        latitude,
        longitude,
        speed: speed === null || !(speed >= 0) ? undefined : roundTo(KMH_PER_MPS * speed, 2),
        heading: present(roundTo(heading ?? Number.NaN, 1)),
      }),
    ),
  );
});
