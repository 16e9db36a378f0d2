"""The expression language of filters, splits and rules, and the conversions between types that it shares."""
