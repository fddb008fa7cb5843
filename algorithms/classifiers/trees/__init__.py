"""Decision and regression trees."""
