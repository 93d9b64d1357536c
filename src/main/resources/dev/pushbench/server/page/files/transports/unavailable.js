/** Trying again is of no use. The message says why in a few plain words. */
export class Unavailable extends Error {
  /**
   * @param {string} reason
   * @param {string} [remedy] the server's own account, which is for whoever runs it
   */
  constructor(reason, remedy = '') {
    super(reason);
    this.remedy = remedy;
  }

  /**
   * @param {Error} refusal the server's 501
   * @param {[RegExp, string][]} reasons its known details, and each in plain words
   * @param {string} name the transport's
   */
  static of(refusal, reasons, name) {
    const reason = reasons.find(([detail]) => detail.test(refusal.message))?.[1];
    return new Unavailable(reason ?? `This server has no ${name}`, refusal.message);
  }
}
