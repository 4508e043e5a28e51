"""The measurements behind `inarow bench`. Private."""
