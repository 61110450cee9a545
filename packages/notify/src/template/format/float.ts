// JavaScript's toFixed rounds a tie up, where Go rounds it to even, and gives up at 1e21. So digits are rounded here.

/** The number 0.digits × 10 ** point. Zero has no digits. */
export interface Decimal {
  readonly digits: string;
  readonly point: number;
}

function decimal(digits: string, point: number): Decimal {
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return { digits: digits.slice(0, end), point: end === 0 ? 1 : point };
}

/** The fewest digits that tell this float from all others. */
export function shortest(magnitude: number): Decimal {
  const [mantissa = "", exponent] = magnitude.toExponential().split("e");
  return decimal(mantissa.replace(".", ""), Number(exponent) + 1);
}

function exact(magnitude: number): Decimal {
  let [whole, halvings] = [magnitude, 0];
  for (; !Number.isInteger(whole); halvings++) whole *= 2;
  const digits = String(BigInt(whole) * 5n ** BigInt(halvings));
  return decimal(digits, digits.length - halvings);
}

function rounded({ digits, point }: Decimal, count: number): Decimal {
  if (count >= digits.length) return { digits, point };
  if (count < 0) return decimal("", 0);
  const [kept, dropped] = [BigInt(digits.slice(0, count)), digits.slice(count)];
  const result = String(dropped > "5" || (dropped === "5" && kept % 2n === 1n) ? kept + 1n : kept);
  return decimal(result, point + result.length - count);
}

function fixed({ digits, point }: Decimal, places: number, alwaysPoint: boolean): string {
  const whole = point > 0 ? digits.slice(0, point).padEnd(point, "0") : "0";
  const fraction = ("0".repeat(Math.max(0, -point)) + digits.slice(Math.max(0, point))).padEnd(places, "0");
  return places > 0 || alwaysPoint ? `${whole}.${fraction.slice(0, places)}` : whole;
}

function scientific({ digits, point }: Decimal, places: number, alwaysPoint: boolean): string {
  const exponent = String(Math.abs(point - 1)).padStart(2, "0");
  return `${fixed({ digits, point: 1 }, places, alwaysPoint)}e${point < 1 ? "-" : "+"}${exponent}`;
}

/** A finite float without its sign, for %e, %f or %g. `keepsZeros` is the flag #. */
export function formatMagnitude(
  magnitude: number,
  verb: string,
  precision: number | undefined,
  keepsZeros: boolean,
): string {
  if (verb === "e") return scientific(rounded(exact(magnitude), (precision ?? 6) + 1), precision ?? 6, keepsZeros);
  if (verb === "f") {
    const all = exact(magnitude);
    return fixed(rounded(all, all.point + (precision ?? 6)), precision ?? 6, keepsZeros);
  }
  const wanted = precision === undefined ? 6 : Math.max(1, precision);
  const number = precision === undefined ? shortest(magnitude) : rounded(exact(magnitude), wanted);
  const count = Math.max(number.digits.length, keepsZeros ? wanted : 1);
  if (number.point - 1 < -4 || number.point - 1 >= wanted) return scientific(number, count - 1, keepsZeros);
  return fixed(number, Math.max(0, count - number.point), keepsZeros);
}
