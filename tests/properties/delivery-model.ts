const ATTEMPTS_IN_A_ROUND = 3;

/** The delivery rules for one endpoint, where no retry comes due by itself. */
export class DeliveryModel {
  deliveries = [];
  requests = 0;
  paused = false;
  failedInOutage = new Set();

  publish() {
    this.deliveries.push({ status: "waiting", due: true, attempts: 0, round: 0 });
  }

  replay(index) {
    const delivery = this.deliveries[index];
    if (delivery.status !== "waiting") delivery.round = 0;
    Object.assign(delivery, { status: "waiting", due: true });
    this.failedInOutage.delete(delivery);
  }

  pause() {
    this.paused = true;
  }

  #enable(handle) {
    if (!this.paused) return;
    this.paused = false;
    this.deliveries.forEach(handle);
    this.failedInOutage.clear();
  }

  send() {
    this.#enable((delivery, index) => {
      if (delivery.status === "waiting" || this.failedInOutage.has(delivery)) this.replay(index);
    });
  }

  cancel() {
    this.#enable((delivery) => {
      if (delivery.status === "waiting") Object.assign(delivery, { status: "cancelled", due: false });
    });
  }

  attemptDue(succeeds) {
    for (const delivery of this.deliveries.filter(({ due }) => due && !this.paused)) {
      this.requests++;
      Object.assign(delivery, { due: false, attempts: delivery.attempts + 1, round: delivery.round + 1 });
      if (succeeds) {
        delivery.status = "succeeded";
        this.failedInOutage.clear();
      } else if (delivery.round === ATTEMPTS_IN_A_ROUND) {
        delivery.status = "failed";
        this.failedInOutage.add(delivery);
      }
    }
  }

  log() {
    const waiting = this.paused ? "held" : "pending";
    return this.deliveries.map(({ status, attempts }) => ({
      status: status === "waiting" ? waiting : status,
      attempt_count: attempts,
    }));
  }
}
