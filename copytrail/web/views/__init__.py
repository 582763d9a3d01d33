"""The pages. Each needs a login unless it says otherwise, and finds its object only among what the user may see."""
