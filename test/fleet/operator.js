// A broker in operator mode, with the signed claims that NATS's own tool would make.

import { nkeys } from "@nats-io/transport-node";
import { scratch } from "../support/command.js";

const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const UNLIMITED = { subs: -1, data: -1, payload: -1 };

function signed(issuer, subject, nats) {
  const claims = {
    jti: "test",
    iat: 1_700_000_000,
    iss: issuer.getPublicKey(),
    sub: subject.getPublicKey(),
    nats: { ...nats, version: 2 },
  };
  const body = `${encoded({ typ: "JWT", alg: "ed25519-nkey" })}.${encoded(claims)}`;
  return `${body}.${Buffer.from(issuer.sign(Buffer.from(body))).toString("base64url")}`;
}

function credsOf(account) {
  const user = nkeys.createUser();
  const block = (name, text) => `-----BEGIN ${name}-----\n${text}\n------END ${name}------\n\n`;
  const jwt = signed(account, user, { type: "user", ...UNLIMITED });
  return scratch("user.creds", block("NATS USER JWT", jwt) + block("USER NKEY SEED", Buffer.from(user.getSeed())));
}

export function operatorSetup() {
  const [operator, system, fleet] = [nkeys.createOperator(), nkeys.createAccount(), nkeys.createAccount()];
  const entry = (account, more) =>
    `${account.getPublicKey()}: "${signed(operator, account, { type: "account", limits: { ...UNLIMITED, conn: -1, ...more } })}"`;
  const storage = { mem_storage: -1, disk_storage: -1, streams: -1, consumer: -1 };
  const conf = `operator: "${signed(operator, operator, { type: "operator" })}"
    system_account: ${system.getPublicKey()}
    resolver: MEMORY
    resolver_preload: { ${entry(system)}, ${entry(fleet, storage)} }`;
  return { conf: scratch("nats.conf", conf), creds: credsOf(fleet), strangerCreds: credsOf(nkeys.createAccount()) };
}
