import { BrainError } from "../../core/errors.ts";
import type { Home } from "../../store/home/home.ts";
import { type Lease, liveLeases, takeLease } from "../../store/models/leases.ts";
import { applyChanges } from "../../store/write/apply.ts";
import type { Context } from "../context.ts";

/** A lease by which other processes see this work and stop it. With `ifTaken`, a second of its kind fails with that message. */
export function claimLease(home: Home, kind: string, ifTaken?: string): Promise<Lease> {
  return new Promise((resolve, reject) => {
    applyChanges(home, () => {
      if (ifTaken && liveLeases(home, kind).length > 0) throw new BrainError(ifTaken);
      resolve(takeLease(home, kind));
      return [];
    }).catch(reject);
  });
}

/** Aborts when the door or another process stops the work. */
export function stoppedBy({ signal }: Pick<Context, "signal">, { stop }: Lease): AbortSignal {
  return AbortSignal.any([stop, ...(signal ? [signal] : [])]);
}
