"""What each match counts as: borrowed, quoted, own or excluded, and the shares that follow."""
