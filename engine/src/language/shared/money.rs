//! The marks of money that every language writes alike.

word_list! { pub(crate) is_symbol: "$" "€" "£" "¥" "₹" "₩" "₽" "₺" "₪" "₫" "₱" "₦" "₡" "₴" "฿" "₿" }

word_list! { pub(crate) is_code:
    "usd" "eur" "gbp" "jpy" "inr" "cad" "aud" "nzd" "chf" "cny" "rmb" "hkd" "sgd" "sek" "nok" "dkk" "pln" "czk" "huf"
    "mxn" "brl" "zar" "krw" "aed" "sar" "ils" "thb" "idr" "myr" "ngn" "kes" "btc" "rs"
}
