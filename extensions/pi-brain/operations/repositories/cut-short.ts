export { settleKilledConversion } from "../../store/repositories/conversion.ts";
