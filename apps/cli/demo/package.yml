title: Free shipping and coupons
maxParallel: 1
chunks:
  - key: shipping
    goal: Ship orders of $50 or more for free
    outOfScope: [Other countries]
    acceptance: [An order of $50 ships for free]
    testImpact: One new test
    checks: [test]
  - key: coupons
    goal: Let a coupon take a percentage off the total
    outOfScope: [Coupons that expire]
    acceptance: [A coupon lowers the total, A cart without a coupon costs the same as before]
    testImpact: One new test
    checks: [test]
