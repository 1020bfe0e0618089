class Post {
  kind = "Post";
}

class Courier {
  kind = "Courier";
}

const DAYS: Record<string, { min: number; max: number }> = {
  Post: { min: 3, max: 5 },
  Courier: { min: 1, max: 2 },
};

export function estimateDelivery(packets: number) {
  const carrier = packets > 3 ? new Courier() : new Post();
  const { min, max } = DAYS[carrier.kind];
  return `Arrives in ${min} to ${max} working days.`;
}
