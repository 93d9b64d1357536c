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
}
