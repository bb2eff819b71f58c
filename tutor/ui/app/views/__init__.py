"""What fills a screen: lines to show and keys to answer to. No view imports Textual."""
