/** In cents. */
export function shipping(order) {
  return order.total === 0 ? 0 : 495;
}
