import { late } from "../../core/late.ts";
import { asOneOperation } from "../../store/disk/once.ts";
import { settleKilledConversion } from "../../store/repositories/conversion.ts";
import type { Context, Outcome } from "../context.ts";
import { checkInput } from "./input.ts";
import type { Operation, Params, Signature } from "./params.ts";

/** What happens around every operation, whichever door it came through. */
export async function runJob<const P extends Params>(
  declared: Signature<P> & { load(): Promise<Operation<P>> },
  context: Context,
  input: unknown,
): Promise<Outcome> {
  const checked = checkInput(declared, input);
  await settleKilledConversion(context.cwd, context.announce);
  const operation = await late(declared.load);
  return asOneOperation(() => operation(context, checked));
}
