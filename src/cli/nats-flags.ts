import { type Command, Option } from "commander";

export function withNatsFlags(command: Command, purpose: string, isRequired: boolean): Command {
  return command
    .addOption(new Option("--nats <url>", purpose).makeOptionMandatory(isRequired))
    .option("--creds <file>", "with --nats: a NATS credentials file")
    .option("--tls-ca <file>", "with --nats: the authority that signed the broker's certificate")
    .option("--tls-cert <file>", "with --nats: a client certificate")
    .option("--tls-key <file>", "with --nats: its private key");
}
