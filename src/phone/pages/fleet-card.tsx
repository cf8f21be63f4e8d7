import { useEffect, useRef, useState } from "preact/hooks";
import { invitationIn } from "../../monitor/invitation.js";
import { Checkbox, TextField } from "../../ui/fields.js";
import { addressOf, route } from "../../ui/router.js";
import type { Membership, PhoneUplink } from "../uplink.js";

const POSITIONS = "Also tell the fleet where I drive";
const describe = ({ gateway, token }: Omit<Membership, "withPositions">) =>
  `the fleet at ${new URL(gateway).host}, as ${token.split(".")[0]}`;

/** A link only invites: nothing is sent until the driver has said yes. */
export function FleetCard({ uplink }: { uplink: PhoneUplink }) {
  const [pasted, setPasted] = useState("");
  const [withPositions, setWithPositions] = useState(false);
  const card = useRef<HTMLElement>(null);
  const invitation =
    invitationIn(route.value.query) ?? invitationIn(new URLSearchParams(pasted.split("#settings?")[1]));
  useEffect(() => invitation && card.current?.scrollIntoView({ block: "center" }), [invitation?.token]);
  const { value: membership } = uplink.membership;
  const answer = async (chosen: Membership | undefined) => {
    await uplink.join(chosen);
    setPasted("");
    location.replace(addressOf("settings"));
  };
  return (
    <section class="card summary" ref={card}>
      <h2>Fleet</h2>
      {invitation ? (
        <>
          <p class="message">
            Join {describe(invitation)}? It will get your name and the readings of each drive that you start from now
            on, and may set the model and the limits that warn you.
          </p>
          <Checkbox label={POSITIONS} value={withPositions} onChange={setWithPositions} />
          <div class="row">
            <button type="button" class="primary" onClick={() => answer({ ...invitation, withPositions })}>
              Join
            </button>
            <button type="button" onClick={() => answer(membership)}>
              Not now
            </button>
          </div>
        </>
      ) : membership ? (
        <>
          <p class="message">Your drives go to {describe(membership)}.</p>
          <Checkbox
            label={POSITIONS}
            value={membership.withPositions}
            onChange={(own) => uplink.join({ ...membership, withPositions: own })}
          />
          <p class="quiet message" role="status">
            {uplink.news.value}
          </p>
          <div class="row">
            <button type="button" onClick={() => answer(undefined)}>
              Leave the fleet
            </button>
          </div>
        </>
      ) : (
        <>
          <p class="quiet">To join one, scan its QR code with the camera, or paste its link here.</p>
          <TextField label="Joining link" value={pasted} onChange={setPasted} />
        </>
      )}
    </section>
  );
}
