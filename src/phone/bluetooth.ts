/// <reference types="web-bluetooth" />
import { fromEvent, map, takeUntil } from "rxjs";
import type { OpenPort } from "../ingest/links/link.js";

/** There is no standard serial service, so these are the ones that dongles are sold with. */
const SERVICES = [
  0xfff0,
  0xffe0,
  0x18f0,
  "e7810a71-73ae-499d-8c15-faa9aef0c3f2",
  "6e400001-b5a3-f393-e0a9-e50e24dcca9e",
];

export const hasBluetooth = () => navigator.bluetooth !== undefined;

/** Must be called within a tap. Many dongles do not advertise their service, so every device is offered. */
export function chooseDongle(): Promise<BluetoothDevice> {
  return navigator.bluetooth.requestDevice({ acceptAllDevices: true, optionalServices: SERVICES });
}

/** The one that was chosen on an earlier visit, where the browser remembers that. */
export async function recallDongle(id: string): Promise<BluetoothDevice | undefined> {
  const devices = await navigator.bluetooth?.getDevices?.().catch(() => []);
  return devices?.find((device) => device.id === id);
}

export function bluetoothPort(device: BluetoothDevice): OpenPort {
  return async (signal) => {
    const gatt = device.gatt as BluetoothRemoteGATTServer;
    signal.addEventListener("abort", () => gatt.disconnect());
    const { input, output } = await findSerial(await gatt.connect());
    await output.startNotifications();
    const received = fromEvent(output, "characteristicvaluechanged").pipe(
      map(() => {
        const { buffer, byteOffset, byteLength } = output.value as DataView;
        return new Uint8Array(buffer, byteOffset, byteLength);
      }),
      takeUntil(fromEvent(device, "gattserverdisconnected")),
    );
    // Each command fits one packet. One that is lost shows as a dongle that does not answer.
    const write = input.properties.writeWithoutResponse ? "writeValueWithoutResponse" : "writeValueWithResponse";
    return { received, send: (bytes) => void input[write](bytes as BufferSource).catch(() => {}) };
  };
}

async function findSerial(server: BluetoothRemoteGATTServer) {
  for (const service of await server.getPrimaryServices()) {
    const all = await service.getCharacteristics();
    const output = all.find(({ properties }) => properties.notify || properties.indicate);
    const writable = all.filter(({ properties }) => properties.writeWithoutResponse || properties.write);
    const input = writable.find((own) => own !== output) ?? writable[0];
    if (input && output) return { input, output };
  }
  throw new Error("this device is no ELM327 dongle");
}
