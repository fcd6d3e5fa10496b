defaultUserValueType: subAccountId
users:
  - value: '200000000002'
  - type: email
    value: dev@example.com
